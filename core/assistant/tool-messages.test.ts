import { expect, test } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { anthropic } from '../../testing/wires/anthropic';
import { chatCompletions, deepseek } from '../../testing/wires/chat-completions';
import { google } from '../../testing/wires/google';
import { ollama } from '../../testing/wires/ollama';
import { responses } from '../../testing/wires/responses';
import type { Wire } from '../../testing/wires/wire';

const pixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const dataUrl = `data:image/png;base64,${pixel}`;
const capabilities = (...names: string[]) => ({ status: 200, body: { capabilities: names } });

async function startLooking(wire: Wire) {
  const started = await startConversation(wire);
  started.project.write({ 'logo.png': Buffer.from(pixel, 'base64') });
  started.model.will({ calls: [['read_file', { path: 'logo.png' }]] });
  return started;
}

test.each([
  ['chat completions', chatCompletions, `"image_url":{"url":"${dataUrl}"`],
  ['OpenAI', responses, `"type":"input_image","image_url":"${dataUrl}"`],
  ['Anthropic', anthropic, `"source":{"type":"base64","media_type":"image/png","data":"${pixel}"`],
  ['Google', google, `"inlineData":{"mimeType":"image/png","data":"${pixel}"`],
  ['DeepSeek', deepseek, `"image_url":{"url":"${dataUrl}"`],
  ['Ollama', ollama, `"images":["${pixel}"]`],
])('an image goes to %s as an image, and never as text', async (_name, wire, part) => {
  const { model, ask } = await startLooking(wire);
  if (wire === deepseek) process.env.GITMANAGER_MODEL = 'deepseek-flash';
  if (wire === ollama) model.will(capabilities('tools', 'vision'));
  model.will({ text: 'A dot.' });
  expect(await ask()).toMatchObject({ text: 'A dot.', notices: [] });
  const body = model.requests.at(-1)?.body;
  expect(body).toContain(part);
  expect(body?.split(pixel)).toHaveLength(2);
});

test.each([
  ['is known to take none', deepseek, []],
  ['says that it takes none', ollama, [capabilities('tools')]],
  ['refuses it', chatCompletions, [{ status: 400, message: 'content must be a string' }]],
])('a model that %s gets a note in its place', async (_how, wire, before) => {
  const { model, ask } = await startLooking(wire);
  model.will(...before, { text: 'I cannot see it.' }, { text: 'Still not.' });
  expect(await ask()).toMatchObject({ failure: null, notices: [expect.stringContaining('image')] });
  await ask('And now?');
  expect(model.requests).toHaveLength(before.length + 3);
  for (const { body } of model.requests.slice(-2)) {
    expect(body).toMatch(/logo\.png.*cannot be shown to you/);
    expect(body).not.toContain(pixel);
  }
});
