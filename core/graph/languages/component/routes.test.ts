import { expect, test } from 'vitest';
import { markedCalls } from '../../../../testing/marked-calls';

test('the routes of Nuxt and SvelteKit follow from the paths of their files', async () => {
  const { routes } = await markedCalls({
    'pages/users/[id].vue': '<template><p /></template>',
    'server/api/users/index.post.ts': 'export default defineEventHandler(() => 1);',
    'server/api/express.ts': 'export default Router();',
    'src/pages/Listed.vue': '<template><p /></template>',
    'src/routes/(shop)/cart/+page.svelte': '<p />',
    'src/routes/(shop)/cart/+page.server.ts': 'export function load() {} export const actions = {};',
    'src/routes/api/+server.ts': 'export function GET() {} export const prerender = true;',
  });
  expect(routes).toEqual([
    'GET /users/[id] [id]',
    'POST /api/users default',
    'POST /cart actions',
    'GET /cart +page',
    'GET /api GET',
  ]);
});
