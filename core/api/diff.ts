export const diffChannels = {};
