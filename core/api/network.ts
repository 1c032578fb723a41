export const networkChannels = {};
