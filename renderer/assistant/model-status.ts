import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useApi, useSettings } from '../app/window-state';

/** Read again when the settings change, and on mounting, since consent is given outside any query. */
export function useModelStatus() {
  const api = useApi();
  return useQuery({
    queryKey: ['assistant.status', useSettings()],
    queryFn: () => api('assistant.status', undefined),
    meta: { dependsOn: ['config'] },
    staleTime: 0,
    placeholderData: keepPreviousData,
  });
}
