import { z } from 'zod';
import { type Access, type ClientStatus, mcpClientSchema } from '../schemas/mcp';
import { channel } from './channel';

const client = z.object({ client: mcpClientSchema });

export const mcpChannels = {
  'mcp.clients': channel(z.void(), ['config']).returns<ClientStatus[]>(),
  'mcp.install': channel(client).returns(),
  /** Takes the open repository out of the entry. With none open, it removes the entry. */
  'mcp.uninstall': channel(client).returns(),
  'mcp.snippet': channel(z.void()).returns<string>(),
  'access.list': channel(z.void(), ['access']).returns<Access[]>(),
  'access.latest': channel(z.void(), ['access']).returns<Access | null>(),
  'access.clear': channel(z.void()).returns(),
};
