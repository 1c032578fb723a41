export const historyChannels = {};
