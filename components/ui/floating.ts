// A seventh of the home page's bytes, so `Menu` and `Popover` load it on demand.
export { DropdownMenu, Popover } from 'radix-ui';
