export const plansChannels = {};
