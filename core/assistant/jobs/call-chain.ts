import { type CallSite, fullName } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { ContextBuilder, FetchedResult } from '../context/context-builder';
import { type CallsResult, keepDefinition, keepUses, symbolArguments } from '../context/symbols';
import type { Translate } from '../explain/describe-file';
import { escapeMarkdown, inlineCode } from '../explain/markdown';
import { firstOfLists } from '../results/shorten';
import { type JobOf, type JobSteps, section } from './job';

const limits = { steps: 6, calls: 8 };

function callerOf({ symbol: name, container, path, line }: CallSite) {
  return { name, container, path, line };
}

function firstCalls(fetched: FetchedResult<CallsResult>, count: number): FetchedResult<CallsResult> {
  return { ...fetched, result: firstOfLists(fetched.result, count) };
}

/** Follows a symbol's callers outwards until there are no more, and fetches its direct callees. */
async function readChain(builder: ContextBuilder, { symbol }: JobOf<'chain'>) {
  const callers = firstCalls(
    await builder.fetch<CallsResult>('get_callers', symbolArguments(symbol)),
    limits.calls,
  );
  const callees = firstCalls(
    await builder.fetch<CallsResult>('get_callees', symbolArguments(symbol)),
    limits.calls,
  );
  builder.keep(callers, { share: 0.25 });
  builder.keep(callees, { share: 0.25 });
  const chain: CallSite[] = [];
  const seen = new Set([`${symbol.path} ${symbol.name}`]);
  const keyOf = (site: CallSite) => `${site.path} ${fullName(callerOf(site))}`;
  for (let { calls } = callers.result; chain.length < limits.steps; ) {
    const step = calls.find((site) => !seen.has(keyOf(site)));
    if (!step) break;
    chain.unshift(step);
    seen.add(keyOf(step));
    const further = await builder.tryFetch<CallsResult>('get_callers', symbolArguments(callerOf(step)));
    const few = further && firstCalls(further, 2);
    builder.keep(few, { share: 0.2 });
    calls = few?.result.calls ?? [];
  }
  return { callers: callers.result, callees: callees.result, chain };
}

function describeCall(site: CallSite, translate: Translate): string {
  const doubt = site.confidence === 'possible' ? ` (${translate(msg`possibly`)})` : '';
  return `${inlineCode(fullName(callerOf(site)))} ${site.citation}${doubt}`;
}

export function callChain(job: JobOf<'chain'>): JobSteps {
  return {
    task: `Explain the call chain through the symbol ${JSON.stringify(job.symbol)}: how the program comes to call it, step by step from the outermost caller, what it does, and what it calls in turn. Say what is passed along, and which steps are only "possible".`,
    tools: ['get_callers', 'get_callees'],

    async gather(builder) {
      const { callers, chain } = await readChain(builder, job);
      for (const definition of callers.definitions.slice(0, 1))
        await keepDefinition(builder, definition, 0.5);
      await keepUses(builder, chain.toReversed(), 0.5);
    },

    async describe(builder, { translate }) {
      const { callers, callees, chain } = await readChain(builder, job);
      const own = `${inlineCode(job.symbol.name)} ${callers.definitions[0]?.citation ?? ''}`;
      const steps = [...chain.map((site) => describeCall(site, translate)), own];
      const listed = ({ calls, totalCalls }: CallsResult) => [
        ...calls.map((site) => describeCall(site, translate)),
        totalCalls > calls.length && translate(msg`Not listed here: ${totalCalls - calls.length}`),
      ];
      return [
        chain.length > 0 && `#### ${translate(msg`One way that it is reached`)}`,
        chain.length > 0 ? steps.map((step, index) => `${index + 1}. ${step}`).join('\n') : own,
        callers.note && escapeMarkdown(translate(callers.note)),
        callers.totalCalls > 1 && section(translate(msg`What calls it`), listed(callers)),
        section(translate(msg`What it calls`), listed(callees)),
      ];
    },
  };
}
