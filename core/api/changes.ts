export const changesChannels = {};
