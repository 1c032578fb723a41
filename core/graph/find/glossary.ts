/** Maps Chinese terms to English search words, because most code uses English names. */
export const glossary: Record<string, string> = Object.fromEntries(
  `登录 login signin, 登出 logout signout, 注销 logout, 注册 register signup, 认证 auth, 鉴权 auth,
  授权 authoriz, 权限 permission, 用户 user, 账户 account, 账号 account, 密码 password,
  令牌 token, 密钥 secret key, 凭据 credential, 会话 session, 加密 encrypt, 解密 decrypt,
  签名 sign, 哈希 hash, 校验 valid verif, 验证 valid verif, 配置 config, 设置 setting,
  选项 option, 参数 param, 环境变量 env, 数据库 database, 查询 query, 事务 transaction,
  迁移 migrat, 缓存 cache, 索引 index, 存储 stor, 保存 save, 加载 load,
  读取 read, 写入 write, 删除 delete remove, 创建 create, 添加 add, 更新 update,
  搜索 search, 排序 sort, 过滤 filter, 分页 pagina, 解析 pars, 序列化 serializ,
  编码 encod, 解码 decod, 格式化 format, 压缩 compress, 请求 request, 响应 response,
  路由 route, 中间件 middleware, 服务器 server, 客户端 client, 连接 connect, 代理 proxy,
  上传 upload, 下载 download, 同步 sync, 重试 retry, 超时 timeout, 取消 cancel abort,
  错误 error, 异常 exception, 日志 log, 事件 event, 消息 message, 通知 notif,
  邮件 mail, 队列 queue, 任务 task job, 线程 thread, 进程 process, 启动 start,
  初始化 init, 入口 main, 命令 command, 测试 test, 构建 build, 部署 deploy,
  版本 version, 插件 plugin, 渲染 render, 窗口 window, 菜单 menu, 按钮 button,
  对话框 dialog, 主题 theme, 快捷键 shortcut, 图片 image, 模板 template, 翻译 translat,
  状态 state status, 路径 path, 目录 director folder, 订单 order, 支付 pay, 价格 price,
  购物车 cart, 结账 checkout, 总价 total, 折扣 discount, 商品 product item, 库存 stock inventory,
  提交 commit submit, 分支 branch, 合并 merge, 变基 rebase, 冲突 conflict, 克隆 clone,
  推送 push, 拉取 pull fetch, 标签 tag label, 差异 diff, 撤销 undo, 历史 history,
  进度 progress, 计算 calculat comput, 比较 compar, 复制 copy, 重定向 redirect, 证书 certificate`
    .split(/,\s+/)
    .map((entry) => entry.split(/ (.*)/, 2)),
);
