import { diffAnnotations, gutterButtons, onRemark } from '../../diff/slots';
import { codeCommands, codeMenu } from '../../editor/slots';
import { reviewButtons } from '../slots';
import { ExportButton } from './ExportButton';
import { addRemark } from './from-remark';
import { CommentCommands, commentMenu, GutterButton, useCommentAnnotations } from './in-diff';

diffAnnotations.add(useCommentAnnotations);
gutterButtons.add(GutterButton);
codeMenu.add(commentMenu, { order: 0 });
codeCommands.add(CommentCommands);
reviewButtons.add(ExportButton);
onRemark.add(addRemark);
