import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { pdfOf, showing } from '../../testing/pdf';
import { refusalOf, sha256, tool } from '../../testing/tools';
import { checkCitation } from '../reader/citations/citations';
import { parseCitation } from '../schemas/citation';
import { openRepository } from '../settings/trust';

const png = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

test('a PDF is read as text with its pages named, paged, masked and cited, on disk and at a commit', async () => {
  const rows = Array.from({ length: 190 }, (_, index) => `Row ${index + 1}`);
  const first = showing('Refunds take 3 days.', `Key: ghp_${'a1'.repeat(18)}`);
  const bytes = pdfOf([first, '0 0 9 9 re f', showing(...rows), showing(...rows)]);
  const project = sandbox.repository();
  project.commit('Add', { '规格 (1).pdf': bytes });
  for (const rev of [undefined, 'HEAD']) {
    const page = await tool(project, 'read_file', { path: '规格 (1).pdf', rev });
    expect(page.text.split('\n').slice(0, 6)).toEqual([
      '--- Page 1 of 4 ---',
      'Refunds take 3 days.',
      'Key: [masked secret]',
      '--- Page 2 of 4 has no text ---',
      '--- Page 3 of 4 ---',
      'Row 1',
    ]);
    expect(page).toMatchObject({ totalLines: 386, nextLine: 201, masked: true });
    expect(page.sha256).not.toBe(sha256(bytes));
    const citation = parseCitation(page.citation);
    const check = citation && (await checkCitation(await openRepository(project.root), citation));
    expect(check).toMatchObject({ state: 'current', startLine: 1, endLine: 200 });
    expect(check?.file?.text).toContain('--- Page 1 of 4 ---\nRefunds take 3 days.\nKey: ghp_a1');
    // Its source is all ASCII, and a line of that could not be cited.
    expect((await tool(project, 'search_code', { query: 'MediaBox', rev })).matches).toEqual([]);
  }
});

const key = (digit: string) => `<${digit.repeat(64)}>`;

test.each([
  [
    'scanned',
    pdfOf([Buffer.from('q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q')]),
    /holds no text/,
  ],
  [
    'encrypted',
    pdfOf([showing('Hidden')], {
      trailer: `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key('1')} /U ${key('2')} >>`,
    }),
    /encrypted with a password/,
  ],
  ['cut short', pdfOf([showing('Lost')]).subarray(0, 60), /damaged/],
  ['no PDF at all', Buffer.of(1, 0, 2), /damaged/],
  [
    'in a font without its table',
    pdfOf(['BT /F1 12 Tf 20 700 Td <4e2d6587> Tj ET'], {
      font: '/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /FontDescriptor << /FontName /STSong-Light /Flags 6 >> /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 4 >> >>]',
    }),
    /East Asian fonts/,
  ],
])('a PDF that is %s says so', async (_, bytes, cause) => {
  const { error } = await tool(sandbox.repository().write({ 'a.pdf': bytes }), 'read_file', {
    path: 'a.pdf',
  });
  expect(error).toEqual({ code: 'binary', message: expect.stringMatching(cause), hint: expect.any(String) });
});

test('a picture comes as an image, typed by its bytes and within what models take', async () => {
  const project = sandbox.repository();
  const large = Buffer.concat([png, Buffer.alloc(2_000_000)]);
  project.commit('Add', {
    'logo.jpg': png,
    'large.png': large,
    'huge.png': Buffer.concat([large, large]),
    'icon.svg': '<svg/>\n',
    'secrets/plan.png': png,
    'gitmanager.yaml': 'deny: ["secrets/**"]\n',
  });
  project.git('mv', 'secrets/plan.png', 'moved.png');
  expect(await refusalOf(project, 'read_file', { path: 'moved.png' })).toBe('path_refused');
  for (const rev of [undefined, 'HEAD']) {
    expect(await tool(project, 'read_file', { path: 'logo.jpg', rev })).toMatchObject({
      image: { mediaType: 'image/png', data: png.toString('base64') },
      sha256: sha256(png),
      text: '',
      citation: null,
    });
    const { image } = await tool(project, 'read_file', { path: 'large.png', rev });
    expect(Buffer.from(image.data, 'base64').equals(large)).toBe(true);
    expect(await refusalOf(project, 'read_file', { path: 'huge.png', rev })).toBe('too_large');
    expect((await tool(project, 'read_file', { path: 'icon.svg', rev })).text).toBe('<svg/>\n');
  }
});
