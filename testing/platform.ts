import { onTestFinished } from 'vitest';

/** Takes the code's branches for another platform, until the test ends. Paths and files stay this machine's. */
export function pretendPlatform(platform: NodeJS.Platform): void {
  const real = process.platform;
  Object.defineProperty(process, 'platform', { value: platform });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: real }));
}
