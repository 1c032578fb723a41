export const conflictsChannels = {};
