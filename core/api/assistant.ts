export const assistantChannels = {};
