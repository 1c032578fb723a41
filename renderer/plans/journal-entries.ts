import { t } from 'i18next';
import { shortName } from '../../core/schemas/git';
import type { RefMove } from '../../core/schemas/journal';

export function describeMove({ name, from, to }: RefMove): string {
  const [before, after] = [from, to].map((value) => (value ? shortName(value) : t('plans:journal.none')));
  return `${shortName(name)}: ${before} → ${after}`;
}
