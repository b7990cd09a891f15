export { AllMessages as default } from '@/components/shell/all-messages';
