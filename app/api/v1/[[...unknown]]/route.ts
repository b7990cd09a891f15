import { ApiError, apiHandler } from '@/lib/server/api';

export const GET = apiHandler({}, ({ request }) => {
  throw new ApiError(404, 'not-found', `There is no ${new URL(request.url).pathname} in this API.`);
});

export { GET as DELETE, GET as PATCH, GET as POST, GET as PUT };
