import { expectAccessible } from './support/accessibility';
import { expect, test } from './support/fixtures';
import { graphIn, shop } from './support/graph';

test('the graph goes from modules to symbols, and keeps its place when a file changes', async ({
  sandbox,
  launch,
}) => {
  const project = shop(sandbox);
  const window = await launch(project);
  const { page, detail } = window;
  const graph = graphIn(window);
  await expect(page.getByRole('button', { name: 'Graph up to date' })).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+G');
  await expect(graph.labels).toHaveText(['server.ts', 'http', 'auth']);
  await graph.node('auth').click();
  await graph.node('session.ts').click();
  await graph.node('token Session').click();
  await expect(graph.node('token Session')).toBeFocused();
  await detail.getByRole('option', { name: 'caller upload' }).click();
  await expect(graph.source).toContainText('session.token()');
  await expectAccessible(window, '.graph-view');

  project.write({
    'src/auth/session.ts': `// Moved down.\n\n${project.read('src/auth/session.ts')}`,
    'src/page.html': '{{ session.token() }}',
    'src/audit.ts':
      "import { Session } from './auth/session';\nexport const audit = () => new Session().token('a');\n",
  });
  await expect(graph.node('audit')).toBeVisible();
  await expect(detail.getByText('src/page.html names token')).toBeInViewport();
  await expect(detail.getByRole('option', { name: 'caller upload', selected: true })).toBeVisible();

  await window.explore.getByRole('option', { name: 'server.ts' }).click();
  await graph.node('listOrders').click();
  await expect(graph.node('listOrders')).toHaveAttribute('aria-current', 'true');
  await graph.node('listOrders').press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect(graph.node('listOrders')).toHaveAttribute('aria-current', 'false');

  await graph.page('Entry points').click();
  await detail.getByRole('option', { name: 'GET /orders' }).dblclick();
  await expect(graph.node('token Session')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+G');
  await expect(window.history).toBeVisible();
});

test('the radar ranks symbols and finds cycles, and Cypher only reads', async ({ sandbox, launch }) => {
  const project = shop(sandbox);
  project.commit('Go round', {
    'hen.ts': "import { egg } from './egg';\nexport const hen = () => egg;\n",
    'egg.ts': "import { hen } from './hen';\nexport const egg = () => hen;\n",
  });
  project.write({ 'coverage/lcov.info': 'SF:src/http/client.ts\nDA:4,1\nDA:5,0\nend_of_record\n' });
  const window = await launch(project);
  const { detail } = window;
  const graph = graphIn(window);

  await window.command('Code graph: Risk radar');
  await expect(detail.getByRole('option', { name: 'Session.token' })).toContainText('none');
  await expect(detail.getByRole('option', { name: 'send' })).toContainText('50%');
  await graph.page('Import cycles').click();
  await detail.getByRole('option', { name: 'egg.ts → hen.ts' }).dblclick();
  await expect(graph.labels).toHaveCount(2);

  await graph.page('Query').click();
  const cypher = detail.getByRole('textbox', { name: 'Cypher query' });
  await cypher.fill('MATCH (s:Symbol) DETACH DELETE s');
  await cypher.press('ControlOrMeta+Enter');
  await expect(detail.getByRole('alert')).toBeVisible();
  await cypher.fill("MATCH (c:Symbol)-[:CALLS]->(:Symbol {name: 'token'}) RETURN c.name ORDER BY c.name");
  await graph.page('Run').click();
  await expect(detail.getByRole('cell')).toHaveText(['send', 'upload']);
});
