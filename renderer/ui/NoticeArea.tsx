import { X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { dismissNotice, useNotices } from '../app/notices';
import { Button, IconButton } from './Button';
import { Failure } from './States';

export function NoticeArea() {
  const { t } = useTranslation();
  const { notices } = useNotices();
  return (
    <section className="notices" aria-label={t('notices')} aria-live="polite">
      {notices.map((notice) => (
        <div className="notice" key={notice.id}>
          {'text' in notice ? <p>{notice.text}</p> : <Failure error={notice.failure} />}
          {notice.action && (
            <Button
              onClick={() => {
                dismissNotice(notice.id);
                notice.action?.run();
              }}
            >
              {notice.action.label}
            </Button>
          )}
          <IconButton icon={X} label={t('dismiss')} onClick={() => dismissNotice(notice.id)} />
        </div>
      ))}
    </section>
  );
}
