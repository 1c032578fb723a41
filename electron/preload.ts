import { contextBridge, type IpcRendererEvent, ipcRenderer, webUtils } from 'electron';
import { type Bridge, type WindowEvent, wires } from '../core/api/bridge';

const bridge: Bridge = {
  call: (request) => ipcRenderer.invoke(wires.call, request),
  cancel: (id) => ipcRenderer.send(wires.cancel, id),
  onEvent(listener) {
    const forward = (_: IpcRendererEvent, event: WindowEvent) => listener(event);
    ipcRenderer.on(wires.event, forward);
    return () => void ipcRenderer.off(wires.event, forward);
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('gitmanager', bridge);
