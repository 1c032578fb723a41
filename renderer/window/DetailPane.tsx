import { useTranslation } from 'react-i18next';
import { useView, type View } from '../app/navigation';
import { registeredView } from '../app/slots';
import { Boundary } from '../ui/Boundary';
import { Empty } from '../ui/States';

function Detail({ view }: { view: View }) {
  const { Component } = registeredView(view.kind);
  return <Component view={view} />;
}

export function DetailPane() {
  const { t } = useTranslation('window');
  const view = useView();
  return (
    <Boundary resetOn={view}>
      {view ? <Detail view={view} /> : <Empty title={t('nothingSelected')}>{t('pickSomething')}</Empty>}
    </Boundary>
  );
}
