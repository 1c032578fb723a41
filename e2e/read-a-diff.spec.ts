import { numberedCode } from '../testing/lines';
import { loseObject } from '../testing/lose-object';
import { expectAccessibleDiff, fileIn } from './support/diff';
import { expect, test } from './support/fixtures';
import { commitRow } from './support/history';

test('a commit is read unified or split, in colour, with its context at hand', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  const source = (call: string) =>
    `${numberedCode(60)}const token = ${call}; // ${'long '.repeat(30)}\nexport const last = 'end';\n`;
  project.commit('Start', { 'session.ts': source('renew(old)'), 'spaces.txt': 'a\n', '.env': 'KEY=1\n' });
  project.commit('Renew <b>early</b>\n\nBefore it expires.', {
    'session.ts': source('await renewSoonerThanBefore(fresh, andThenSomeMore)'),
    'spaces.txt': '  a\n',
    '.env': 'KEY=2\n',
  });
  const window = await launch(project);
  const { page, detail } = window;
  const { card, line, button } = fileIn(window, 'session.ts');
  await commitRow(window, /^Renew/).click();

  await expect(detail.getByRole('heading')).toHaveText('Renew <b>early</b>');
  await expect(detail).toContainText(/Before it expires\..*3 files\s*\+3 −3/s);
  await expect(fileIn(window, '.env').line('KEY=2')).toBeVisible();
  await expect(line('await').locator('.syntax-keyword')).toHaveText(['const', 'await']);
  await expect(card.locator('.diff-word-added').first()).toBeVisible();
  await expectAccessibleDiff(window);

  await detail.getByRole('button', { name: 'Ignore whitespace' }).click();
  await expect(fileIn(window, 'spaces.txt').card).toContainText('Only whitespace changed.');

  await page.keyboard.press('ControlOrMeta+\\');
  await expect(line('export')).toHaveCount(2);
  const [left, right] = await Promise.all((await line('export').all()).map((side) => side.boundingBox()));
  expect(left?.y).toBe(right?.y);

  await window.idle();
  await expect(line('line38')).toHaveCount(0);
  await button('Show the previous 20 lines').click();
  await expect(line('line38')).toHaveCount(2);
  await button('Show 37 unchanged lines').click();
  await expect(line('line1 =')).toHaveCount(2);
});

test('what lines cannot show is pointed out', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  const gif = (width: number) =>
    Buffer.from(
      `474946383961 0${width}000100 800000 ff0000ffffff 2c00000000 01000100 00 0202440100 3b`.replaceAll(
        ' ',
        '',
      ),
      'hex',
    );
  project.commit('Start', { 'a.gif': gif(1), 'ends.txt': 'a\n', old: 'kept\n' });
  project.write({
    'a.gif': gif(2),
    'bidi.js': 'admin\u202E = 1\n',
    'ends.txt': 'a\r\n',
    old: null,
    moved: 'kept\n',
  });
  project.write({ 'latin.txt': Buffer.from('Größe des Cafés\n', 'latin1') }).git('add', '--all');
  project.git('update-index', '--chmod=+x', 'moved');
  project.git('commit', '--message=Odd ones');
  const window = await launch(project);
  await commitRow(window, 'Odd ones').click();

  const image = fileIn(window, 'a.gif');
  await expect(image.card.getByRole('figure')).toHaveText([/Before · 1 × 1/, /After · 2 × 1/]);
  await image.button('Swipe').click();
  await image.card.getByRole('slider').fill('20');
  await expect(image.card.getByAltText('After').locator('..')).toHaveCSS('clip-path', /20%/);
  await expect(fileIn(window, 'bidi.js').card).toContainText(/bidirectional control.*\[U\+202E\]/s);
  await expect(fileIn(window, 'ends.txt').card).toContainText('Only line ends changed, from LF to CRLF.');
  await expect(fileIn(window, 'latin.txt').card).toContainText(/Windows-1252.*Größe/s);
  await expect(fileIn(window, 'moved').card).toContainText(/Renamed from old.*to executable \(100755\)/);
});

test('a merge lists what it brought and resolved, is read against either parent, and a stash in its three parts', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.commit('Start');
  project.git('switch', '-qc', 'side');
  project.commit('Side', { 'side.txt': 'side\n' });
  project.git('switch', '-q', 'main');
  project.commit('Main', { 'main.txt': 'main\n' });
  project.git('merge', '--no-commit', 'side');
  project.commit('Join them', { 'side.txt': 'by hand\n' });
  project.git('tag', 'v1');
  project.write({ 'main.txt': 'staged\n' }).git('add', '.');
  project
    .write({ 'main.txt': 'unstaged\n', 'new.txt': 'new\n' })
    .git('stash', 'push', '-u', '--message=Half done');
  const window = await launch(project);
  const files = window.detail.getByRole('article');

  await commitRow(window, 'Join them').click();
  await expect(files).toHaveText([/side\.txt/]);
  await window.detail.getByRole('button', { name: 'Against parent 1' }).click();
  await window.menu('Against parent 2');
  await expect(files).toHaveText([/main\.txt/, /side\.txt/]);
  const listed = window.history.getByRole('listbox', { name: 'Changed files' });
  await expect(listed.getByRole('option')).toHaveText([/main\.txt/, /side\.txt/]);
  await window.detail.getByRole('button', { name: '1 file resolved by hand' }).click();
  await expect(files).toHaveText([/side\.txt.*sideby.hand/s]);
  await expect(window.detail).toContainText('Changed although there was no conflict: side.txt');
  await window.detail.getByRole('button', { name: 'Brought 1 commit' }).click();
  await window.detail.getByRole('option', { name: 'Side' }).click();
  await expect(window.detail.getByRole('heading', { name: 'Side', exact: true })).toBeVisible();
  await expect(window.detail.getByRole('button', { name: 'v1' })).toBeVisible();
  await expect(window.detail).toContainText('Not signed');

  await window.branches.getByRole('button', { name: /^Stashes/ }).click();
  await window.branches.getByRole('option', { name: 'Half done' }).click();
  await expect(files).toHaveText([
    /^Staged.*mainstaged/s,
    /^Unstaged.*stagedunstaged/s,
    /^Untracked.*new\.txt/s,
  ]);
});

test('a huge commit draws only what is in sight, and offers what it held back', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.commit('Start');
  project.write({
    'a-line.js': `${'x'.repeat(2_000_000)}\n`,
    'b-lost.txt': 'lost\n',
    'c-tall.ts': numberedCode(9000),
  });
  project.git('add', '--all');
  const blob = project.gitBytes(['hash-object', '-w', '--stdin'], 'same\n').toString().trim();
  const many = Array.from({ length: 5000 }, (_, index) => `100644 ${blob}\tmany/${1000 + index}.txt\n`);
  project.gitBytes(['update-index', '--index-info'], many.join(''));
  project.gitBytes(['commit', '--quiet', '--file=-'], `Huge\n\n${'A line of the message.\n'.repeat(50_000)}`);
  project.git('branch', 'huge');
  project.git('reset', '--hard', 'HEAD~');
  loseObject(project, 'huge:b-lost.txt');
  const window = await launch(project);
  const { page, detail, dialog } = window;
  await commitRow(window, 'Huge').click();

  await expect(detail).toContainText('5,003 files');
  await expect(fileIn(window, 'b-lost.txt').card).toContainText(
    'This clone lacks the content of b-lost.txt.',
  );
  await detail.getByRole('button', { name: 'More', exact: true }).click();
  await expect(dialog.locator('.view-line').first()).toHaveText('Huge');
  await dialog.getByRole('button', { name: 'Close' }).click();
  const long = fileIn(window, 'a-line.js');
  await expect(long.card).toContainText('a line of 2,000,000 characters');
  await long.button('Show anyway').click();
  await expect(long.line('xxxx').first()).toBeVisible();

  await page.keyboard.press('ControlOrMeta+T');
  await page.keyboard.type('tall\n');
  const tall = fileIn(window, 'c-tall.ts');
  await expect(tall.card.getByRole('textbox')).toBeFocused();
  await page.keyboard.press(process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End');
  await expect(tall.line('line9000')).toBeInViewport();
  expect(await tall.line('line').count()).toBeLessThan(200);

  await page.keyboard.press('ControlOrMeta+T');
  await page.keyboard.type('5998\n');
  await expect(fileIn(window, 'many/5998.txt').card.getByRole('textbox')).toBeFocused();
  await page.keyboard.press('Alt+ArrowDown');
  await expect(fileIn(window, 'many/5999.txt').card.getByRole('textbox')).toBeFocused();
  await expect(fileIn(window, 'many/5999.txt').line('same')).toBeInViewport();
  expect(await detail.getByRole('article').count()).toBeLessThan(30);

  await fileIn(window, 'many/5999.txt').button('Blame').click();
  await expect(detail.getByRole('article')).toHaveCount(0);
  await page.getByRole('button', { name: 'Back', exact: true }).click();
  await expect(fileIn(window, 'many/5999.txt').line('same')).toBeInViewport();
});

test('the next commit begins at its top, with nothing left of the last one', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  project.commit('Short', { 'a.ts': numberedCode(200) });
  project.commit('Long', { 'b.ts': numberedCode(2000) });
  project.commit('Change', { 'a.ts': numberedCode(200).replace('const line150 ', '\tconst changed ') });
  project.commit('Other', { 'c.txt': numberedCode(200).replace(/const line\d*2 /g, '  $&') });
  const window = await launch(project);
  const { page, detail } = window;
  const next = () => window.history.getByRole('listbox', { name: 'Commits' }).press('ArrowDown');
  async function selectAndScroll(path: string) {
    const { line } = fileIn(window, path);
    await expect(line('line1 =')).toBeInViewport();
    await line('line1 =').dblclick();
    await page.mouse.wheel(0, 2000);
    await expect(line('line110 =')).toBeInViewport();
  }

  await selectAndScroll('c.txt');
  await next();
  const { card, line } = fileIn(window, 'a.ts');
  const firstNumber = card.locator('.margin .line-numbers').first();
  await expect(line('changed')).toHaveText(/^\s{4}const\schanged/);
  await expect(firstNumber).toHaveText(/^147\s147$/);
  await window.idle();
  await expect(detail.locator('.selected-text')).toHaveCount(0);
  await next();
  await selectAndScroll('b.ts');
  await next();
  await expect(line('line1 =')).toBeInViewport();
  await expect(firstNumber).toHaveText('1');
  await window.idle();
  await expect(detail.locator('.diff-removed, .view-zones > *')).toHaveCount(0);
});
