import { useEffect, useRef, useState } from 'react';
import type { TransferProgress } from '../../core/schemas/network';
import type { Transfer } from './tasks';

/** For a dialog that waits on the network: closing it cancels. `progress` is `undefined` while nothing runs. */
export function useTransfer() {
  const controller = useRef<AbortController>(null);
  const [progress, setProgress] = useState<TransferProgress | null>();
  useEffect(() => () => controller.current?.abort(), []);

  async function run<T>(work: (transfer: Transfer) => Promise<T>): Promise<T> {
    controller.current = new AbortController();
    setProgress(null);
    try {
      return await work({ signal: controller.current.signal, onProgress: setProgress });
    } finally {
      setProgress(undefined);
    }
  }
  return { progress, run };
}
