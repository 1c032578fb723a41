import type { PointerEvent } from 'react';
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

// Created on first use, since creating the first one takes as long as rendering all of History's rows.
const relativeFormats = new Map<string, Intl.RelativeTimeFormat>();

function relativeFormat(language: string) {
  const format = relativeFormats.get(language) ?? new Intl.RelativeTimeFormat(language);
  relativeFormats.set(language, format);
  return format;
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
  const minutes = (Date.now() - time.getTime()) / minuteMs;
  const [unit, size] = unitsInMinutes.find(([, length]) => minutes >= length) ?? [];
  const amount = Math.floor(minutes / (size ?? 1));
  const showExactTime = ({ currentTarget }: PointerEvent<HTMLElement>) => {
    currentTarget.title = time.toLocaleString(i18n.language, { dateStyle: 'medium', timeStyle: 'short' });
  };
  return (
    <time className={className} dateTime={time.toISOString()} onPointerEnter={showExactTime}>
      {!unit
        ? t(short ? 'time.now' : 'time.justNow')
        : short
          ? t(`time.${unit}`, { amount })
          : relativeFormat(i18n.language).format(-amount, unit)}
    </time>
  );
}
