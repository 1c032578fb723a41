import { MessageSquarePlus } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { notifyFailure } from '../app/notices';
import { IconButton } from '../ui/Button';
import { onRemark, type Remark } from './slots';

/** Makes a review comment of a remark. */
export function RemarkButton({ remark, onAdded }: { remark: Remark; onAdded?(): void }) {
  const { t } = useTranslation('comments');
  const add = () =>
    Promise.all(onRemark.items().map((listener) => listener(remark))).then(onAdded, notifyFailure);
  // The second click of a double click would add it again.
  return (
    <IconButton
      icon={MessageSquarePlus}
      label={t('fromRemark')}
      onClick={({ detail }) => detail < 2 && add()}
    />
  );
}
