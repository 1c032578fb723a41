import { fullName, type Site } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { Briefing, Reading } from '../context/context-builder';
import { type Calls, keepDefinition, keepUses, symbolArguments } from '../context/symbols';
import type { Translate } from '../explain/describe-file';
import { code, literal } from '../explain/markdown';
import { type JobOf, type Steps, section } from './job';

const most = { steps: 6, calls: 8 };
const testPath = /(?:^|[/._-])(?:tests?|specs?|__tests__)[/._-]|Tests?\.\w+$/;

function callerOf({ symbol: name, container, path, line }: Site) {
  return { name, container, path, line };
}

/** A chain is told by way of a call that is sure, and is the program's own. */
function inOrderOfWorth(calls: readonly Site[]): Site[] {
  const rank = ({ confidence, path }: Site) =>
    Number(testPath.test(path)) * 2 + Number(confidence === 'possible');
  return calls.toSorted((one, other) => rank(one) - rank(other));
}

function firstCalls(reading: Reading<Calls>, count: number): Reading<Calls> {
  const { definitions, calls, totalCalls, note } = reading.result;
  return {
    ...reading,
    result: { definitions, calls: inOrderOfWorth(calls).slice(0, count), totalCalls, note },
  };
}

/** Follows callers outwards until there are none, and looks one step inwards. */
async function readChain(briefing: Briefing, { symbol }: JobOf<'chain'>) {
  const callers = firstCalls(await briefing.need<Calls>('get_callers', symbolArguments(symbol)), most.calls);
  const callees = firstCalls(await briefing.need<Calls>('get_callees', symbolArguments(symbol)), most.calls);
  briefing.keep(callers, { share: 0.25 });
  briefing.keep(callees, { share: 0.25 });
  const chain: Site[] = [];
  const seen = new Set([`${symbol.path} ${symbol.name}`]);
  const keyOf = (site: Site) => `${site.path} ${fullName(callerOf(site))}`;
  for (let { calls } = callers.result; chain.length < most.steps; ) {
    const step = calls.find((site) => !seen.has(keyOf(site)));
    if (!step) break;
    chain.unshift(step);
    seen.add(keyOf(step));
    const further = await briefing.glance<Calls>('get_callers', symbolArguments(callerOf(step)));
    const few = further && firstCalls(further, 2);
    briefing.keep(few, { share: 0.2 });
    calls = few?.result.calls ?? [];
  }
  return { callers: callers.result, callees: callees.result, chain };
}

function describeCall(site: Site, translate: Translate): string {
  const doubt = site.confidence === 'possible' ? ` (${translate(msg`possibly`)})` : '';
  return `${code(fullName(callerOf(site)))} ${site.citation}${doubt}`;
}

export function callChain(job: JobOf<'chain'>): Steps {
  return {
    task: `Explain the call chain through the symbol ${JSON.stringify(job.symbol)}: how the program comes to call it, step by step from the outermost caller, what it does, and what it calls in turn. Say what is passed along, and which steps are only "possible".`,

    async gather(briefing) {
      const { callers, chain } = await readChain(briefing, job);
      for (const definition of callers.definitions.slice(0, 1))
        await keepDefinition(briefing, definition, 0.5);
      await keepUses(briefing, chain.toReversed(), 0.5);
    },

    async describe(briefing, { translate }) {
      const { callers, callees, chain } = await readChain(briefing, job);
      const own = `${code(job.symbol.name)} ${callers.definitions[0]?.citation ?? ''}`;
      const steps = [...chain.map((site) => describeCall(site, translate)), own];
      const listed = ({ calls, totalCalls }: Calls) => [
        ...calls.map((site) => describeCall(site, translate)),
        totalCalls > calls.length && translate(msg`Not listed here: ${totalCalls - calls.length}`),
      ];
      return [
        chain.length > 0 && `#### ${translate(msg`One way that it is reached`)}`,
        chain.length > 0 ? steps.map((step, index) => `${index + 1}. ${step}`).join('\n') : own,
        callers.note && literal(translate(callers.note)),
        callers.totalCalls > 1 && section(translate(msg`What calls it`), listed(callers)),
        section(translate(msg`What it calls`), listed(callees)),
      ];
    },
  };
}
