"""The Chinese web's vocabulary."""

from benchmarks.web.language import Kind, Language, parts

WORDS = {
    "adjective": """沉默 破碎 金色 最后 隐秘 绯红 狂野 迷失 燃烧 冰封 无尽 孤独 甜蜜 遥远 温柔 疯狂 完美
        危险 寂静 古老 勇敢 奇妙 幸运 苍白 年轻 闪亮 神圣 陌生 午夜 透明 蓝色 漫长 平凡 灿烂 倔强 浪漫
        致命 逍遥 绝世 超级""",
    "noun": """河流 黑夜 心跳 城市 影子 公路 火焰 花园 风暴 王国 镜子 夏天 冬天 岛屿 野狼 梦想 机器 港湾
        诺言 皇冠 幽灵 情书 海洋 高山 星辰 列车 帝国 天使 沙漠 月光 雷霆 窗口 森林 长桥 士兵 江湖 舞步
        证人 山谷 细雨 高塔 姐妹 猎人 信号 清晨 边疆 记忆 灯笼 果园 旅程 神偷 医生 星球 回声 城堡 钻石
        羽毛 骑士 草原 宫殿 女王 少年 青春 时光 故乡 英雄 刀锋 烟火 玫瑰 战场 恋人 秘密 岁月 天空 彩虹
        迷宫 锦衣 山河 红尘 侠客""",
    "verb": "追逐 寻找 打破 拯救 离开 守望 穿越 遇见 再见 呼叫 唤醒 跟随 想念 守护 决战 告别 拥抱 重返",
    "genre": "传 传奇 记 风云 之恋 物语 行动 往事 联盟 奇缘 日记 时代 之歌 世界",
    "family": " ".join(
        "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯"
        "邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟谭陆"
    )
    + " 欧阳 司马 上官",
    "given": " ".join(
        "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红"
        "玲芬燕彬辉鹏宇浩凯俊帆晨欣怡婷雪琳颖慧倩璐瑶萱涵轩梓睿泽"
        "博昊然思雨嘉佳子文志国建晓小一天海云飞龙凤梅兰竹菊松柏青山若诗语梦可心安宁乐康瑞祥德仁义信智"
    ),
    "sequel": "2 2 3 4 II 前传 第二部",
    "number": "7 9 12 13 21 28 48 99 101 300 1937 1988 2046",
    "food": "鸡肉 豆腐 番茄 鲈鱼 香菇 南瓜 柠檬 牛肉 菠菜 土豆 椰子 大蒜 虾仁 核桃 排骨 茄子 莲藕 山药",
    "dish": "汤 饼 沙拉 煲 粥 面 炒饭 丸子 卷 羹 蒸饺",
    "device": "电水壶 显示器 电钻 背包 路由器 榨汁机 台灯 耳机 相机 帐篷 键盘 取暖器",
    "place": "镇 村 县 站 古城 湾 大学 机场 寺 公园 水库 湖",
    "topic": """市场 学校 预算 法院 企业 研究 气候 楼市 隐私 能源 警方 医院 银行 博物馆 软件 数据库
        浏览器 疫苗 铁路 农场 工厂 航班 图书馆 球队 教练 电影 歌曲 游戏 电视剧 音乐 爱情 时间 城市 家庭
        税收 数据""",
    "act": """支持 推迟 否认 计划 赢得 失去 削减 开放 质疑 改变
        解读 回应 收购 叫停 测试 修复 面临 加入 结束 需要""",
    "remark": "网友热议 专家这样说 原因曝光 你怎么看 官方回应 值得关注 附全文 最新进展",
}

FORMS = {
    "person": {"{family}{given}{given}": 72, "{family}{given}": 22, "{coined}·{coined}": 6},
    "work": {
        "{adjective}{noun}": 14,
        "{adjective}的{noun}": 9,
        "{noun}{noun}": 10,
        "{coined}{genre}": 14,
        "{verb}{noun}": 6,
        "{verb}{coined}": 6,
        "{coined}": 8,
        "{coined}{noun}": 10,
        "{noun}与{noun}": 4,
        "我的{adjective}{noun}": 4,
        "{coined}之{adjective}{noun}": 5,
        "{coined}：{adjective}{noun}": 4,
        "{number}号{noun}": 2,
        "{verb}吧，{noun}！": 2,
        "{noun}-{verb}{coined}": 1,
    },
    "sequel": {"{name}{sequel}": 3, "{name}之{adjective}{noun}": 1},
    "thing": {
        "{coined}{place}": 6,
        "{coined}": 2,
        "{family}{given}{given}": 4,
        "{coined}之战": 1,
        "{coined}{topic}": 2,
    },
    "recipe": {"{food}{food}{dish}": 3, "{family}家{food}{dish}": 2, "{coined}{food}{dish}": 3},
    "product": {"{coined}{device}{number}": 3, "{coined}{adjective}{device}": 2},
    "brand": {"{coined}": 1},
    "opening": {
        "{coined}{topic}{act}": 4,
        "{family}{given}{given}{act}": 2,
        "为什么{topic}{act}": 2,
        "{coined}如何{act}": 2,
        "{everyday}与{topic}：": 1,
        "{number}家{topic}{act}": 1,
    },
    "middle": {"{topic}{topic}": 3, "新{topic}": 2, "{coined}{topic}": 2, "{topic}方案": 1},
    "ending": {"，{remark}": 2, "，{coined}{act}{topic}": 3, "？{remark}": 1, " {number}天后{act}{noun}": 1},
}

KINDS = {
    "star": Kind(
        "person",
        parts("star; mingxing; person; celebrity"),
        parts("明星; 明星库; 影人"),
        parts("{name}; {name}个人资料; {name}的简介、图片和作品; 演员{name}; 【{name}】最新消息"),
        parts("图片; 获奖情况; 作品"),
    ),
    "film": Kind(
        "work",
        parts("film; movie; dianying; subject"),
        parts("电影; 电影频道; 影片库"),
        parts("{name}; {name} ({year}); 《{name}》高清在线观看; 电影{name}完整版; {name}影评及上映时间"),
        parts("演职员表; 影评; 预告片"),
    ),
    "tv": Kind(
        "work",
        parts("tv; dianshiju; drama; juji"),
        parts("电视剧; 剧集; 电视剧频道"),
        parts("{name}; {name}全集; 《{name}》高清在线观看; 电视剧{name}剧情介绍; {name}（{year}）"),
        parts("演员表; 分集剧情; 第2集"),
    ),
    "song": Kind(
        "work",
        parts("song; gequ; geci; play"),
        parts("音乐; 单曲; 歌曲"),
        parts(
            """{singer} - {name}; {name}-{singer}; {singer}《{name}》歌词; {name}_{singer}; {name}吉他谱;
            {name}歌词 {singer}演唱; {singer}：{name}; {name}（{singer}）"""
        ),
        parts("MV; 伴奏; 评论"),
    ),
    "game": Kind(
        "work",
        parts("game; youxi; pc; down"),
        parts("游戏; 单机游戏; 游戏库"),
        parts("{name}; {name}中文版下载; 《{name}》专区; {name}攻略秘籍; 【{name}】免费下载"),
        parts("攻略; 评测; 截图"),
    ),
    "book": Kind("work", parts("book; shu"), ("图书",), parts("{name}; 《{name}》最新章节"), ("书评",)),
    "recipe": Kind("recipe", parts("caipu; cook"), ("菜谱",), parts("{name}; {name}的做法"), ("评论",)),
    "product": Kind("product", parts("p; item"), ("商城",), parts("{name}; 【{name}】报价"), ("评价",)),
}

EVERYDAY = """家 爱 你 我们 今天 时间 爱情 生活 回家 朋友 你好 新闻 明天 后来 如果 春天 中国 世界 希望
    问题 开始 未来 城市 家庭 大家 现在 孩子 工作 影 光 风 雨 海 路 梦 等待 选择 答案 幸福 快乐 真相 故事
    一天 方向 勇气 自由 力量 速度"""

CHINESE = Language(
    words={slot: tuple(text.split()) for slot, text in WORDS.items()},
    syllables=tuple(
        "云岚苍澜星月霜雪龙凤麟鹤青紫赤玄金玉琉璃长安洛川江湖山海天"
        "元灵仙剑影风雷花叶梧桐锦绣宸华九千南北东西卡莱特斯诺维亚罗伊"
        "尔兰德克米娅塔奥森林泉溪峰谷城关秋春夜晓烟波"
    ),
    forms=FORMS,
    kinds=KINDS,
    everyday=tuple(EVERYDAY.split()),
    brands=parts("{}网; {}网; {}; {}在线; {}之家; {}吧; {}大全"),
    wiki="{name}_{brand}百科",
    separators=("_", "_", "-", " - ", "|", " | ", "—"),
    slogans=parts("海量内容免费看; 每日更新; 官方网站; 你想要的都在这里"),
    errors=parts("页面不存在; 请登录; 安全验证; 404错误; 访问受限"),
    indexes=parts("全部{}; 热门{}; 最新{}; {}排行榜; {}大全"),
    mentions=parts(
        "为什么大家都在聊{}; {}登上周末榜首; 《{}》背后的; "
        "如何评价{}; {}带火了; 十年过去，{}依然影响; 聊聊{}和"
    ),
    space="",
)
