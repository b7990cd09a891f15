/** True when a DolphinScheduler release such as `3.1.9` is `floor` or newer. */
export function atLeast(version: string, floor: string): boolean {
  return version.localeCompare(floor, 'en', { numeric: true }) >= 0;
}
