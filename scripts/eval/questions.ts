/** The lines that a right answer should cite, at least in part. With several ranges, any one will do. */
export type Evidence = [path: string, ...ranges: [first: number, last: number][]];

export interface Question {
  text: string;
  expected: Evidence[];
}

export interface Suite {
  url: string;
  commit: string;
  questions: Question[];
}

function question(text: string, ...expected: Evidence[]): Question {
  return { text, expected };
}

const [client, config, models] = ['httpx/_client.py', 'httpx/_config.py', 'httpx/_models.py'];
const [auth, decoders, urls] = ['httpx/_auth.py', 'httpx/_decoders.py', 'httpx/_urlparse.py'];

/** A model wrote the questions and labelled the lines, reading each at this commit. */
export const httpx: Suite = {
  url: 'https://github.com/encode/httpx.git',
  commit: 'ae1b9f66238f75ced3ced5e4485408435de10768',
  questions: [
    question('How long does a request wait before it times out, if I set nothing?', [config, [246, 246]]),
    question(
      'How many redirects are followed at most, and what happens after that?',
      [config, [248, 248]],
      [client, [971, 974], [1686, 1689]],
    ),
    question('When does a redirect turn my POST into a GET?', [client, [502, 513]]),
    question(
      'Can my credentials leak to another site through a redirect? Name any exception.',
      [client, [552, 556]],
      [client, [62, 74]],
    ),
    question('What happens to the #fragment of my URL when the server redirects?', [client, [541, 542]]),
    question('If base_url has a path and I request "/users", is that path kept?', [client, [409, 410]]),
    question('Which certificate authorities are trusted by default, and can the environment change that?', [
      config,
      [33, 40],
    ]),
    question('How are a user name and a password turned into the header for basic authentication?', [
      auth,
      [139, 142],
    ]),
    question(
      'Does digest authentication need an extra round trip for every request?',
      [auth, [194, 197]],
      [auth, [214, 214]],
    ),
    question('What happens if a digest server offers only integrity protection?', [auth, [336, 337]]),
    question('Some servers send deflate data without its zlib header. Is that handled?', [
      decoders,
      [72, 75],
    ]),
    question('In what order is a body with several content encodings unpacked?', [decoders, [214, 219]]),
    question(
      'Which compression formats can be read, and which of them need another package?',
      [decoders, [381, 387]],
      [decoders, [390, 393]],
    ),
    question('用 json= 发送 NaN 或中文字符时会怎样？', ['httpx/_content.py', [177, 179]]),
    question('What does NO_PROXY=* do?', ['httpx/_utils.py', [51, 56]]),
    question('I pass my own transport, and HTTP_PROXY is now ignored. Why?', [
      client,
      [685, 686],
      [1399, 1400],
    ]),
    question("How do errors of the underlying connection library become this library's own?", [
      'httpx/_transports/default.py',
      [105, 118],
    ]),
    question('Does raise_for_status raise for a 302?', [models, [805, 813]]),
    question(
      'If I print the headers of a request, will my token show?',
      [models, [53, 53]],
      [models, [133, 136]],
    ),
    question('URL 的长度有上限吗？在哪里检查？', [urls, [29, 29]], [urls, [218, 219], [268, 269]]),
  ],
};
