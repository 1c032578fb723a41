import { citationLink, parseCitation } from '../../schemas/citation';
import { citationFields } from '../ledger';

const digitsKept = 8;

/**
 * A `JSON.stringify` replacer that shortens the citations sent to a model. Each keeps enough of its hashes
 * for the ledger to restore it.
 */
export function shortenCitation(field: string, value: unknown): unknown {
  const citation = citationFields.has(field) && typeof value === 'string' && parseCitation(value);
  if (!citation) return value;
  const [sha256, rev] = [citation.sha256.slice(0, digitsKept), citation.rev?.slice(0, digitsKept)];
  return citationLink({ ...citation, sha256, rev, anchor: undefined });
}
