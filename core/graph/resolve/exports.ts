import type { Export } from '../graph';
import type { Evaluator } from './evaluator';
import type { CompilationUnit } from './unit';
import { optionsOf, symbolsOf, type Value } from './value';

const pathsOf = (value: Value) =>
  optionsOf(value).flatMap((option) => (option.kind === 'module' ? option.paths : []));

/** Lists the names that a file exports, in the order written. Those of other packages are left out. */
export function exportsOf(evaluator: Evaluator, entry: CompilationUnit): Export[] {
  const found = new Map<string, Export>();
  const units = new Set([entry]);
  for (const unit of units) {
    const { bindings, wildcards = [] } = unit.scope(unit.facts.exports);
    for (const { name, value: expr } of bindings) {
      const value = evaluator.evaluate(unit, expr);
      const symbols = symbolsOf(value).filter((symbol) => !symbol.unit.isStub);
      const modules = pathsOf(value);
      if (symbols.length + modules.length > 0 && !found.has(name))
        found.set(name, { name, symbols, modules });
    }
    for (const expr of wildcards)
      for (const other of evaluator.catalog.unitsAt(pathsOf(evaluator.evaluate(unit, expr))))
        units.add(other);
  }
  return [...found.values()];
}
