import { diffAnnotations, gutterButtons, onRemark } from '../../diff/slots';
import { codeCommands, codeMenu } from '../../editor/slots';
import { reviewButtons, reviewTabs, riskButtons } from '../slots';
import { useCommentsTab } from './comments-tab';
import { ExportButton } from './ExportButton';
import { addRemark } from './from-remark';
import { CommentCommands, commentMenu, GutterButton, useCommentAnnotations } from './in-diff';
import { RiskButton } from './RiskButton';

diffAnnotations.add(useCommentAnnotations);
gutterButtons.add(GutterButton);
codeMenu.add(commentMenu, { order: 0 });
codeCommands.add(CommentCommands);
reviewButtons.add(ExportButton);
onRemark.add(addRemark);
reviewTabs.add(useCommentsTab);
riskButtons.add(RiskButton);
