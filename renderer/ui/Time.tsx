import { useTranslation } from 'react-i18next';
import { create } from 'zustand';

const minuteMs = 60_000;
const unitsInMinutes = [
  ['year', 525_600],
  ['month', 43_800],
  ['week', 10_080],
  ['day', 1440],
  ['hour', 60],
  ['minute', 1],
] as const;

const useMinuteTick = create(() => 0);
setInterval(() => useMinuteTick.setState((tick) => tick + 1, true), minuteMs);

const formats = new Map<string, { relative: Intl.RelativeTimeFormat; exact: Intl.DateTimeFormat }>();

function formatsFor(language: string) {
  const known = formats.get(language) ?? {
    relative: new Intl.RelativeTimeFormat(language),
    exact: new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' }),
  };
  formats.set(language, known);
  return known;
}

/** "2 hours ago", or "2h" when `short`, with the exact time on hover. */
export function Time({
  date,
  short,
  className,
}: {
  date: string | number;
  short?: boolean;
  className?: string;
}) {
  const { t, i18n } = useTranslation();
  useMinuteTick();
  const time = new Date(date);
  if (Number.isNaN(time.getTime())) return null;
  const { relative, exact } = formatsFor(i18n.language);
  const minutes = (Date.now() - time.getTime()) / minuteMs;
  const [unit, size] = unitsInMinutes.find(([, length]) => minutes >= length) ?? [];
  const amount = Math.floor(minutes / (size ?? 1));
  return (
    <time className={className} dateTime={time.toISOString()} title={exact.format(time)}>
      {!unit
        ? t(short ? 'time.now' : 'time.justNow')
        : short
          ? t(`time.${unit}`, { amount })
          : relative.format(-amount, unit)}
    </time>
  );
}
