package claimtext

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// traditional pairs the traditional form of each character that the rules look
// for with its simplified form.
const traditional = "與与個个為为於于優优會会餘余關关內内寫写決决準准劃划創创刪删辦办動动單单歷历發发變变後后嗎吗啟启塊块聲声處处復复複复實实審审對对" +
	"將将幹干並并應应開开異异歸归當当錄录態态報报換换據据無无舊旧時时暫暂條条來来構构標标檢检畢毕沒没註注測测環环現现盤盘確确稱称簡简" +
	"類类級级經经給给統统緒绪續续綠绿編编腳脚補补裝装計计議议記记設设證证譯译試试話话該该語语誤误說说請请讀读調调敗败貼贴輪轮遷迁過过運运" +
	"還还這这遺遗釋释針针鐘钟錯错閉闭問问閱阅階阶靜静項项須须預预題题驗验齊齐迴回佈布庫库數数"

// simplifiedForms is indexed by a character's distance from firstHan.
var simplifiedForms = sync.OnceValue(func() []uint16 {
	forms := make([]uint16, lastHan-firstHan+1)
	pairs := []rune(traditional)
	for i := 0; i < len(pairs); i += 2 {
		forms[pairs[i]-firstHan] = uint16(pairs[i+1])
	}
	return forms
})

const firstHan, lastHan = 0x4e00, 0x9fff

// simplified lets one set of patterns read both scripts of Chinese.
func simplified(s string) string {
	var out []byte
	for i := range len(s) {
		if s[i] < 0xe4 || s[i] > 0xe9 {
			continue
		}
		if r, _ := utf8.DecodeRuneInString(s[i:]); firstHan <= r && r <= lastHan && simplifiedForms()[r-firstHan] != 0 {
			if out == nil {
				out = []byte(s)
			}
			utf8.EncodeRune(out[i:], rune(simplifiedForms()[r-firstHan]))
		}
	}
	if out != nil {
		s = string(out)
	} else if !strings.Contains(s, "建置") { // the same in both scripts
		return s
	}
	return regional().Replace(s)
}

// regional are the words of Taiwan and Hong Kong for which the mainland has others.
var regional = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("建置", "构建", "实作", "实现", "支援", "支持", "设定", "设置", "型别", "类型", "建立", "创建", "储存", "保存")
})
