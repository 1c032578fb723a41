import { stubsFor } from '../stub-text';

const sequences =
  'Array List IList ICollection IReadOnlyList IReadOnlyCollection HashSet ISet IQueryable DbSet';
const picks = 'First FirstOrDefault Single SingleOrDefault Last LastOrDefault Find';

export const stubs = `
class IEnumerable<T> {
  ${stubsFor(picks, 'T #(Func<T, bool> test); Task<T> #Async(Func<T, bool> test);')}
  IEnumerable<T> Where(Func<T, bool> test); IEnumerable<T> OrderBy(Func<T, object> key);
  IEnumerable<R> Select<R>(Func<T, R> change); bool Any(Func<T, bool> test); bool All(Func<T, bool> test);
  List<T> ToList(); Array<T> ToArray(); void ForEach(Action<T> action);
}
${stubsFor(sequences, 'class #<T> : IEnumerable<T> {}')}
class Task<T> { T Result; Task<T> ConfigureAwait(bool resume); }
class Lazy<T> { T Value; }
`;
