import { deflateSync } from 'node:zlib';

interface PdfOptions {
  /** The entries of the one font's dictionary. */
  font?: string;
  /** More entries for the trailer. */
  trailer?: string;
}

/** What a page draws to show these lines of ASCII. */
export function showing(...lines: string[]): string {
  return `BT /F1 3 Tf 4 TL 20 780 Td ${lines.map((line) => `(${line}) Tj T*`).join(' ')} ET`;
}

/** A PDF with a page for each content stream. A `Buffer` is compressed; with none, the file is all ASCII. */
export function pdfOf(
  pages: readonly (string | Buffer)[],
  { font = '/Subtype /Type1 /BaseFont /Helvetica', trailer = '' }: PdfOptions = {},
): Buffer {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ')}] >>`,
    `<< /Type /Font ${font} >>`,
    ...pages.flatMap((page, index) => {
      const [data, filter] =
        typeof page === 'string'
          ? [page, '']
          : [deflateSync(page).toString('latin1'), '/Filter /FlateDecode'];
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + index * 2} 0 R >>`,
        `<< /Length ${data.length} ${filter} >>\nstream\n${data}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}
