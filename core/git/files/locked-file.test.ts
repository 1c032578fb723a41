import { expect, test } from 'vitest';
import { pretendPlatform } from '../../../testing/platform';
import { Refusal } from '../../schemas/refusal';
import { retryWhileLocked } from './locked-file';

function failing(...codes: string[]) {
  return () => {
    const code = codes.shift();
    if (code) throw Object.assign(new Error(`${code}: report.xlsx`), { code });
  };
}

test('on Windows a brief lock is waited out, and a lasting one is named', async () => {
  pretendPlatform('win32');
  await expect(retryWhileLocked(failing('EPERM', 'EBUSY'))).resolves.toBeUndefined();
  await expect(retryWhileLocked(failing('ENOENT'))).rejects.toThrow('ENOENT');
  expect(await retryWhileLocked(failing(...Array(20).fill('EBUSY'))).catch(Refusal.from)).toMatchObject({
    code: 'busy',
    message: 'Another program has a file open: EBUSY: report.xlsx',
  });
});

test('elsewhere a refused change is not tried again', async () => {
  pretendPlatform('linux');
  await expect(retryWhileLocked(failing('EPERM'))).rejects.toThrow('EPERM');
});
