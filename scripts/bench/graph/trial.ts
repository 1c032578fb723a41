import { TestRepository } from '../../../testing/sandbox';
import { median, percentile } from '../benchmark';
import { measure } from '../processes';
import { type Contender, serve } from './contenders';
import { type Declaration, type GroundTruth, score } from './truth';

const warmCalls = 300;

async function timed<Result>(run: () => Promise<Result>) {
  const start = performance.now();
  const result = await run();
  return { result, ms: performance.now() - start };
}

/** An edit that any language takes, and that the index must notice. */
function rename(project: TestRepository, callee: Declaration): Declaration {
  const name = `${callee.name}Renamed`;
  const lines = project.read(callee.path).split('\n');
  const edited = lines.map((text, index) =>
    index === callee.line - 1 ? text.replace(callee.name, () => name) : text,
  );
  project.write({ [callee.path]: edited.join('\n') });
  return { ...callee, name };
}

/** Takes every measurement of one contender, in a clone that nothing has indexed. */
export async function runTrial(
  contender: Contender,
  clone: TestRepository,
  functions: Declaration[],
  truth?: GroundTruth,
) {
  const project = new TestRepository(clone.root, { ...clone.env, ...contender.env });
  const index = () => measure(project, [contender.script, ...contender.indexArgs]);
  const nth = (number: number) => {
    const callee = functions[number % functions.length];
    if (!callee) throw new Error('The repository has no function to ask about.');
    return callee;
  };

  const cold = await index();
  const { result: server, ms: startMs } = await timed(() => serve(contender, project));
  const ask = (callee: Declaration) => timed(() => contender.ask(server.call, callee));

  async function useServer() {
    const firstAnswerMs = startMs + (await ask(nth(0))).ms;
    const times: number[] = [];
    const memory: number[] = [];
    let refused = 0;
    for (let call = 1; call <= warmCalls; call++) {
      const { result, ms } = await ask(nth(call));
      if (result.error) refused++;
      else times.push(ms);
      if (call % (warmCalls / 3) === 0) memory.push(server.memory());
    }
    const slowMs = percentile(times, 95);
    const accuracy = truth && (await score(truth, await contender.callers(server.call, truth.functions)));
    // Only ours refreshes by itself. The peer answers with an error, and so has no such figure.
    const fresh = await ask(rename(project, nth(1)));
    const freshMs = fresh.result.error ? undefined : fresh.ms;
    return { firstAnswerMs, warmMs: median(times), slowMs, refused, memory, accuracy, freshMs };
  }

  const served = await useServer().finally(server.close);
  rename(project, nth(2));
  return { cold, ...served, changed: await index() };
}

export type Trial = Awaited<ReturnType<typeof runTrial>>;
