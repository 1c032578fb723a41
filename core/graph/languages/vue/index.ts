import { componentLanguage } from '../component';
import { stubsFor } from '../stub-text';
import { walkScript } from './script';
import { dialect } from './template';

/** A ref also has the members of its value, since a template unwraps it. */
const stubs = `
${stubsFor('Ref ComputedRef ShallowRef', 'type #<T> = T & { value: T };')}
${stubsFor('ref shallowRef defineModel useTemplateRef', 'declare function #<T>(value: T): Ref<T>;')}
declare function computed<T>(read: () => T): Ref<T>;
${stubsFor('reactive shallowReactive readonly unref toValue defineProps withDefaults', 'declare function #<T>(value: T): T;')}
${stubsFor('defineEmits defineExpose defineOptions defineSlots', 'declare function #(): Function;')}
`;

export const vue = componentLanguage({ extension: '.vue', version: 3, dialect, stubs, walkScript });
