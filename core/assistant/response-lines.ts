/**
 * Returns a response whose lines pass through `change`. On a failure it calls `onFailure` and ends normally,
 * because erroring the stream would discard the text still queued in it.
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
