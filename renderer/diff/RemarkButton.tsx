import { MessageSquarePlus } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { notifyFailure } from '../app/notices';
import { IconButton } from '../ui/Button';
import { onRemark, type Remark } from './slots';

/** Makes a review comment of a remark. Resolves to whether that worked. */
export function commentOn(remark: Remark): Promise<boolean> {
  return Promise.all(onRemark.items().map((add) => add(remark))).then(
    () => true,
    (error) => {
      notifyFailure(error);
      return false;
    },
  );
}

export function RemarkButton({
  remark,
  tabIndex,
  onAdded,
}: {
  remark: Remark;
  tabIndex?: number;
  onAdded?(): void;
}) {
  const { t } = useTranslation('comments');
  return (
    <IconButton
      icon={MessageSquarePlus}
      label={t('fromRemark')}
      tabIndex={tabIndex}
      onClick={async (event) => {
        event.stopPropagation();
        // The second click of a double click would add it again.
        if (event.detail < 2 && (await commentOn(remark))) onAdded?.();
      }}
    />
  );
}
