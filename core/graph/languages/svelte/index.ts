import { fileScope, unknown } from '../../facts';
import { componentLanguage, type Script } from '../component';
import { stubsFor } from '../stub-text';
import type { SyntaxNode, Walk } from '../typescript/syntax';
import { dialect } from './template';

const stubs = `
${stubsFor('$state $bindable', 'declare function #<T>(value: T): T;')}
declare const $derived: { by<T>(read: () => T): T };
declare function $derived<T>(value: T): T;
${stubsFor('$props $effect $inspect $host', 'declare function #(): unknown;')}
`;

/** Walks the scripts, and binds the names that Svelte declares without `let`. */
function walkScript(walk: Walk, program: SyntaxNode): Script {
  const { facts } = walk;
  walk.value(program);
  const declared = new Set(facts.scopeAt(fileScope).bindings.map(({ name }) => name));
  const implicit = facts.source.matchAll(/(?<=\{#snippet\s+)[\w$]+|(?<=^\s*\$:\s*)[\w$]+(?=\s*=)|\$\$\w+/gm);
  for (const [name] of implicit) if (!declared.has(name)) facts.bind(name, unknown, fileScope);
  // `$user` uses the store `user`, but its value is what the store holds.
  for (const name of new Set(facts.source.match(/(?<![\w$])\$\w+/g))) {
    const isRune = /^\$(?:state|derived|props|effect|bindable|inspect|host)$/.test(name);
    if (isRune || declared.has(name)) continue;
    facts.alias(name, facts.name(name.slice(1)), fileScope);
    facts.bind(name, unknown, fileScope);
  }
  return { visible: [] };
}

export const svelte = componentLanguage({ extension: '.svelte', version: 4, dialect, stubs, walkScript });
