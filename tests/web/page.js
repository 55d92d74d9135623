import { site, visitor } from './browser.js';

export const visit = await visitor(site);
export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export const says = (page, id, text) =>
  page.locator(`#${id}`, { hasText: text }).waitFor({ state: 'attached' });
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export async function open(t, options) {
  const page = await visit(t, { ...phone, ...options });
  await says(page, 'time', ' ms');
  return page;
}
