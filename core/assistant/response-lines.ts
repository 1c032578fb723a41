/**
 * A response whose lines are changed on their way, and which ends quietly when it fails. An error in the
 * stream would throw away the words that are still queued behind it.
 */
export function relayLines(
  response: Response,
  change: (line: string) => string,
  onFailure: (error: unknown) => void,
): Response {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  const lines = new ReadableStream<string>({
    async pull(output) {
      try {
        for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
          const whole = (rest + piece.value).split('\n');
          rest = whole.pop() ?? '';
          for (const line of whole) output.enqueue(`${change(line)}\n`);
          if (whole.length > 0) return;
        }
        output.enqueue(change(rest));
      } catch (error) {
        onFailure(error);
        void reader?.cancel().catch(() => {});
      }
      output.close();
    },
    cancel: () => reader?.cancel(),
  });
  return new Response(lines.pipeThrough(new TextEncoderStream()), response);
}
