import type { TextKind } from './rule';

const codeExtensions = new Set(
  `js jsx mjs cjs ts tsx mts cts vue svelte astro py pyi rb rake erb go rs java kt kts scala groovy gradle cs fs vb
  cshtml razor c h cc cpp cxx hpp hh hxx m mm swift dart php pl pm lua r jl ex exs erl hs ml clj cljs zig nim sol
  html htm css scss less sql proto graphql gql tf bicep ipynb`.split(/\s+/),
);

/** As in `locales/de.json` or `lang/zh_CN/auth.php`. A folder called `lang` may hold ordinary code too. */
const translations =
  /(?:^|\/)(?:_?locales?|langs?|languages|i18n|l10n|translations?|messages)\/(?:.*[/._])?(?:[a-z]{2}(?:[_-][a-z]{2,4})?[/.]|[a-z]{3}(?:_\w+)?\.json$)|(?:^|\/)(?:messages[\w-]*\.properties|strings\.xml)$|\.(?:pot?|resx|strings|xlf|xliff|arb|ftl)$/i;

function isSourceCode(path: string): boolean {
  return codeExtensions.has(path.slice(path.lastIndexOf('.') + 1).toLowerCase()) && path.includes('.');
}

/** A file of no known kind counts as settings, in which the most is masked. */
export function textKindOf(path: string): TextKind {
  if (translations.test(path)) return 'prose';
  return isSourceCode(path) ? 'code' : 'settings';
}
