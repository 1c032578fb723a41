import i18next from 'i18next';
import { initReactI18next } from 'react-i18next';
import type { WindowState } from '../../core/api/window';
import { type Catalogue, inWords, type Message } from '../../core/schemas/message';

const files = import.meta.glob<object>('../../resources/locales/**/*.json', {
  eager: true,
  import: 'default',
});
const interfaceText: Record<string, Record<string, object>> = {};
const engineMessages: Record<string, Record<string, string>> = {};

for (const [path, content] of Object.entries(files)) {
  const [, language = '', isEngine, name = ''] =
    /locales\/([^/]+)\/(messages\/)?([^/]+)\.json$/.exec(path) ?? [];
  if (isEngine) engineMessages[language] = { ...engineMessages[language], ...content };
  else interfaceText[language] = { ...interfaceText[language], [name]: content };
}

// React escapes what it renders, and `skipOnVariables` keeps a user's `$t(…)` or `{{…}}` as text.
void i18next.use(initReactI18next).init({
  resources: interfaceText,
  lng: 'en',
  fallbackLng: 'en',
  defaultNS: 'common',
  initAsync: false,
  interpolation: { escapeValue: false, skipOnVariables: true },
});

let catalogue: Catalogue | undefined;

export function applyLanguage({ settings, systemLocale }: WindowState): void {
  const chosen = settings['appearance.language'];
  const language = chosen !== 'system' ? chosen : systemLocale.startsWith('zh') ? 'zh-CN' : 'en';
  if (language === i18next.language) return;
  document.documentElement.lang = language;
  catalogue = new Map(Object.entries(engineMessages[language] ?? {}));
  void i18next.changeLanguage(language);
}

/** Puts what the engine says into the window's language, such as an error or a plan's summary. */
export function translateMessage(message: Message): string {
  return inWords(message, catalogue);
}
