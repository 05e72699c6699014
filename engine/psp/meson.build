subdir('gpu')
