import { X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { uncover } from '../app/navigation';
import { IconButton } from './Button';

/** Closes a view that covers the workspace. */
export function CloseButton() {
  const { t } = useTranslation();
  return <IconButton className="push" icon={X} label={t('close')} onClick={uncover} />;
}
