export const refsChannels = {};
