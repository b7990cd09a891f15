/** For reads. They are not server actions, which would queue in front of a person's ticks. */
export async function fetchJson<T>(
  path: string,
  query: Record<string, string> = {},
  body?: object,
): Promise<T> {
  const init = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`/api/v1/plans/${path}?${new URLSearchParams(query)}`, init);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}
