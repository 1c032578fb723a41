import { type Expr, fileScope, type ScopeId, unknown } from '../../facts';
import type { Script } from '../component';
import { autoImports } from '../component/modules';
import { camelCase } from '../component/template';
import { child, field, property, type SyntaxNode, type Walk } from '../typescript/syntax';

/** Returns the options in `export default { … }` or `export default defineComponent({ … })`. */
function optionsIn(statement: SyntaxNode): SyntaxNode | undefined {
  const value = statement.type === 'export_statement' ? field(statement, 'value') : undefined;
  return value?.type === 'object' ? value : child(field(value, 'arguments'), 'object');
}

/** Walks the Options API's object, and makes `this` in it the component, which has the members of every section. */
function walkOptions(walk: Walk, node: SyntaxNode): Script {
  const { facts } = walk;
  const options = walk.value(node);
  const scopeOf = (value: Expr | undefined): ScopeId | undefined => {
    const expression = facts.facts.expressions[value ?? unknown];
    return expression?.[0] === 'record' ? expression[1] : undefined;
  };
  const own = scopeOf(options) ?? facts.newScope();
  const section = (name: string) =>
    facts.scopeAt(own).bindings.find((binding) => binding.name === name)?.value;
  const instance = facts.newScope();
  const mixins = [...(property(walk, node, 'mixins')?.children ?? []), property(walk, node, 'extends')]
    .flatMap((mixin) => (mixin?.type === 'identifier' ? facts.name(walk.text(mixin)) : []))
    .flatMap((mixin) => [
      facts.member(mixin, 'methods'),
      facts.member(mixin, 'computed'),
      facts.expr('call', facts.member(mixin, 'data')),
    ]);
  const objects = ['methods', 'computed', 'filters', 'components']
    .map(section)
    .filter((value) => scopeOf(value));
  const results = ['data', 'setup']
    .flatMap((name) => section(name) ?? [])
    .map((make) => facts.expr('call', make));
  // Vue and its plugins add members of their own, such as `$emit`.
  for (const value of [...objects, ...results, ...mixins, facts.expr('external')])
    facts.wildcard(value ?? unknown, instance);
  const self = facts.expr('record', instance);
  const bindingsOf = (value: Expr | undefined) => facts.facts.scopes[scopeOf(value) ?? -1]?.bindings ?? [];
  // A prop is declared by a description of it, which is not its value.
  for (const { name } of bindingsOf(section('props'))) facts.bind(camelCase(name), unknown, instance);
  // A computed value or a watcher may be an object of functions.
  const nested = ['computed', 'watch'].flatMap((name) => bindingsOf(section(name))).map(({ value }) => value);
  for (const value of [options, ...['methods', 'computed', 'watch'].map(section), ...nested]) {
    const scope = scopeOf(value);
    if (scope !== undefined) facts.wildcard(self, scope);
  }
  return { visible: [self], registered: scopeOf(section('components')) };
}

/** Returns the result of `defineProps`, whose members a template sees. */
function propsOf({ facts }: Walk): Expr[] {
  const { expressions } = facts.facts;
  const isMacro = (value: Expr): boolean => {
    const node = expressions[value];
    return node?.[0] === 'generic' ? isMacro(node[1]) : node?.[0] === 'name' && node[1] === 'defineProps';
  };
  return expressions.flatMap((node, id) => (node[0] === 'call' && isMacro(node[1]) ? id : []));
}

/**
 * Binds the names that a template may use though no value is known for them, so that they are not taken for undefined
 * ones: Vue's own, such as `$slots`, filters, and props, data and store members. Those are words of the script, unless a mixin
 * or a named type declares them.
 */
function bindUntypedNames({ facts, text }: Walk, program: SyntaxNode): void {
  const script = camelCase(program.children.map(text).join('\n'));
  const isOpen = /\b(?:mixins|extends):|\bdefineProps(?:<\s*|\()\w|\.\.\./.test(script);
  const words = new Set(script.match(/[\w$]+/g));
  const template = /<template\b[\s\S]*<\/template>/.exec(facts.source)?.[0] ?? '';
  for (const filter of template.match(/(?<=[^|]\| ?)\w+/g) ?? []) words.add(filter);
  const names = template.match(/(?<![\w$<-]|\w\.)[a-z_$][\w$]*/g) ?? [];
  const scope = facts.newScope();
  // A wildcard's value counts as found only if it is more than unknown or external.
  const anything = facts.expr('union', unknown, facts.expr('external'));
  for (const name of new Set(names))
    if (isOpen || words.has(name) || name.startsWith('$')) facts.bind(name, anything, scope);
  facts.wildcard(facts.expr('record', scope), fileScope);
}

export function walkScript(walk: Walk, program: SyntaxNode): Script {
  const { facts } = walk;
  const options = program.children.map(optionsIn).find(Boolean);
  walk.value({ ...program, children: program.children.filter((statement) => !optionsIn(statement)) });
  for (const value of [...propsOf(walk), facts.expr('module', autoImports)]) facts.wildcard(value, fileScope);
  bindUntypedNames(walk, program);
  if (options) return walkOptions(walk, options);
  // A class that is the default export is the component, as in vue-class-component.
  const exported = facts.scopeAt(walk.exports).bindings.find(({ name }) => name === 'default');
  return { visible: exported ? [facts.expr('instance', exported.value)] : [] };
}
